"""Who a caller is: seat tokens, invite codes and sign-in."""
