import pytest
from samples import only

import yatzy_sim as ys

RULES = only("generala", "ones", "straight", "full_house", "yatzy")
CARD = ys.Card(RULES)


def advise(dice, rolls_left, **options):
    return ys.solve(RULES).advise(CARD, dice, rolls_left, **options)


@pytest.mark.parametrize("served", [False, True])
def test_a_box_is_worth_the_card_that_it_leaves(served):
    moves = advise("12345", 0, served=served)
    worth = [ys.solve(RULES).value(CARD.fill(box, "12345", served)) for box in moves["box"]]
    assert moves["expected"].tolist() == pytest.approx(worth)


@pytest.mark.parametrize("aim", [{"target": 75}, {"opponents": [CARD]}], ids=["target", "win"])
@pytest.mark.parametrize("dice", ["12345", "66666"])
def test_stopping_on_the_first_roll_keeps_its_chances(dice, aim):
    first = advise(dice, 2, **aim).query("action == 'score'")
    assert advise(dice, 0, served=True, **aim)["chance"].tolist() == pytest.approx(
        [*first["chance"]]
    )


@pytest.mark.parametrize(("rolls_left", "served"), [(2, True), (1, False), (0, False)])
def test_by_default_only_a_first_roll_is_served(rolls_left, served):
    assert advise("12345", rolls_left).equals(advise("12345", rolls_left, served=served))


@pytest.mark.parametrize(
    ("rolls_left", "served", "cause"),
    [(2, False, "first roll"), (1, True, "were rerolled"), (0, "yes", "True or False")],
)
def test_a_contradiction_is_refused(rolls_left, served, cause):
    with pytest.raises(ys.YatzyError, match=cause):
        advise("12345", rolls_left, served=served)
