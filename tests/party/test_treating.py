from rules.actions.correction import Correct
from rules.units.clock import HOUR
from tests.table import filled_in


def test_healing_a_point_of_con_cures_nobody(ground_zero):
    table = ground_zero
    table.sicken("Mira", "severe", after=HOUR)
    table.do(Correct(table.ids["Mira"], numbers={"damage": 3}))
    table.post("treat", **filled_in(table.open("treat")) | {"points": 1, "who": table.who()})
    assert (table["Mira"].damage, table["Mira"].sickness.severity) == (2, "severe")
