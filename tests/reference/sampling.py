"""Seeded random rules and games, as core objects."""

from inarow_core.referee import Goal, InputError, Position, Rules, Topology


def random_rules(rng, *, max_side=8, max_line_length=6, **fixed):
    """Any valid rules within the limits. `fixed` pins arguments of Rules."""
    while True:
        arguments = {
            "topology": rng.choice(list(Topology)),
            "goal": rng.choice(list(Goal)),
            "width": rng.randint(3, max_side),
            "height": rng.randint(3, max_side),
            "line_length": rng.randint(3, max_line_length),
            "gravity": rng.random() < 0.5,
            "exact_length": rng.random() < 0.5,
        }
        try:
            return Rules(**arguments | fixed)
        except InputError as error:
            if error.reason != "NO_LINES" or fixed.keys() >= {"width", "height", "line_length"}:
                raise


def random_game(rng, rules):
    """Every position of one game, from the empty board to its end."""
    positions = [Position(rules)]
    while moves := positions[-1].legal_moves:
        positions.append(positions[-1].play(rng.choice(moves)))
    return positions


def long_game(rng, rules):
    """Like `random_game`, but nobody ends the game while another move is left."""
    positions = [Position(rules)]
    while moves := list(positions[-1].legal_moves):
        rng.shuffle(moves)
        quiet = (move for move in moves if positions[-1].play(move).to_move)
        positions.append(positions[-1].play(next(quiet, moves[0])))
    return positions
