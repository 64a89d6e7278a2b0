"""The table that turns a cell's four patterns into its worth and its force."""


cdef Force force_of(const int* patterns) noexcept:
    cdef int seen[<int>PATTERNS]
    cdef int i
    for i in range(<int>PATTERNS):
        seen[i] = 0
    for i in range(4):
        seen[patterns[i]] += 1
    cdef int threes = seen[<int>SPLIT_THREE] + seen[<int>OPEN_THREE]
    if seen[<int>LINE]:
        return WINS
    if seen[<int>OPEN_FOUR] or seen[<int>CLOSED_FOUR] > 1:
        return FORK
    if seen[<int>CLOSED_FOUR]:
        return FOUR_THREE if threes else FOUR_PLUS if seen[<int>CLOSED_THREE] else FOUR
    return DOUBLE_THREE if threes > 1 else THREE if threes else QUIET


cdef class PatternTable:
    """Every code's score under one set of weights: the sum over its six pairs of axes."""

    def __cinit__(self, weights):
        cdef PatternScore pairs[<int>PATTERNS][<int>PATTERNS]
        cdef int patterns[4]
        cdef int high, low, number, code, i, j
        cdef PatternScore* score
        cdef PatternScore* pair
        for high in range(<int>PATTERNS):
            for low in range(high + 1):
                pairs[high][low] = PatternScore(
                    weights.moving[high][low],
                    weights.waiting[high][low],
                    weights.attack[high][low],
                    weights.defence[high][low],
                )
                pairs[low][high] = pairs[high][low]
        for number in range(<int>PATTERNS * PATTERNS * PATTERNS * PATTERNS):
            code = 0
            for i in range(4):
                patterns[i] = number % <int>PATTERNS
                number //= <int>PATTERNS
                code |= patterns[i] << 4 * i
            self.force_by_code[code] = force_of(patterns)
            score = &self.by_code[code]
            for i in range(4):
                for j in range(i):
                    pair = &pairs[patterns[i]][patterns[j]]
                    score.moving += pair.moving
                    score.waiting += pair.waiting
                    score.attack += pair.attack
                    score.defence += pair.defence
        # Code 0 also stands for a taken cell.
        self.by_code[0].moving = self.by_code[0].waiting = 0
