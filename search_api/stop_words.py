"""English words that say little by themselves. They stay in the index, and count in phrases."""

_WORDS = """
a about above after again against all also am an and any anyone are as at be because been before being below between
both but by can could did do does doing done during each either else etc for from further had has have having he her
here hers him his how however i if in into is it its itself just may me might more most much must my no nor not of on
once only onto or other others our ours own please s same shall she should so some such t than that the their theirs
them then there these they this those through thus to too until upon us very was we were what when where whether which
while who whom whose why will with within without would yet you your yours
"""
STOP_WORDS = frozenset(_WORDS.split())
