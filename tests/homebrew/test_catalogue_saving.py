import pytest

from campaigns.homebrew.built_ins import load_built_ins
from campaigns.homebrew.catalogue import services
from campaigns.models import Gear, Spell
from rules.errors import RuleError
from rules.homebrew.library import built_in_gear, built_in_spells
from tests.table import Table

pytestmark = pytest.mark.database


def written(author, name="Glow", **columns):
    row = Spell(name=name, **columns)
    services.save_spell(row, author)
    return row


@pytest.mark.parametrize(("model", "data"), [(Spell, built_in_spells), (Gear, built_in_gear)])
def test_built_ins_load_as_written_and_only_once(fifth, model, data):
    before = fifth.campaign.revision
    load_built_ins()
    assert {row.built_in: (row.mechanic, row.rules) for row in model.objects.all()} == data()
    assert fifth.campaign.revision == before


def test_loading_mends_a_built_in_and_leaves_its_ticks(fifth):
    Spell.objects.filter(built_in="detect-radiation").update(radius=5)
    services.set_ticks(fifth.id, [], [])
    load_built_ins()
    assert Spell.objects.get(built_in="detect-radiation").radius == 30
    assert not fifth.campaign.spells.exists()


def test_a_new_built_in_is_on_in_campaigns_that_exist(fifth):
    Spell.objects.all().delete()
    load_built_ins()
    assert fifth.campaign.spells.count() == 5


def test_a_new_spell_is_on_only_where_its_author_is_gm(fifth, ground_zero, gm, player, outsider):
    Table(outsider, "d20-modern-5e")
    assert list(written(gm).campaigns.all()) == [fifth.campaign]
    assert not written(player).campaigns.exists()
    assert not written(None).campaigns.exists()


def test_a_new_campaign_has_the_built_ins_and_its_gms_own(gm, admin):
    own, _ = written(gm), written(admin)
    campaign = Table(gm, "d20-modern-5e").campaign
    assert set(campaign.spells.all()) == {own, *Spell.objects.exclude(built_in=None)}
    assert set(campaign.gear.all()) == set(Gear.objects.filter(mechanic="exhaustion"))


def test_what_a_campaign_may_tick(fifth, gm, admin, outsider):
    kept, _ = written(outsider), written(outsider)
    kept.campaigns.add(fifth.campaign)
    written(admin, mechanic="disease")
    wanted = {kept, written(gm), written(admin)}
    assert set(services.available(Spell, fifth.campaign).filter(built_in=None)) == wanted


def test_editing_and_deleting_raise_the_revision(fifth, gm):
    row = written(gm)
    before = fifth.campaign.revision
    row.level = 3
    services.save_spell(row, gm)
    services.delete(row)
    assert fifth.campaign.revision == before + 2


def test_parameters_that_are_not_read_are_reset(gm):
    row = written(gm, effect="attack", radiation="1d6", radius=20, levels=2)
    row.refresh_from_db()
    assert (row.radiation, row.radius, row.levels) == ("1d6", 0, 0)


def test_bad_spells_are_refused(gm):
    with pytest.raises(RuleError, match="not a number or dice"):
        written(gm, effect="attack", radiation="lots")
    assert not Spell.objects.filter(built_in=None).exists()
    row = written(gm)
    row.mechanic = "disease"
    with pytest.raises(RuleError, match="kind of rules cannot change"):
        services.save_spell(row, gm)


def test_copies_are_numbered_and_fit_the_name_column(gm):
    first = services.copy_of(written(gm, "x" * 80), gm)
    services.save_spell(first, gm)
    assert services.copy_of(first, gm).name == "x" * 71 + " (copy 2)"
