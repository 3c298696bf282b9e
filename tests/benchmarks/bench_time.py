from campaigns.core.commit import play
from campaigns.core.commit.transactions import Submission
from rules.actions.maps import Put, SaveZones
from rules.actions.time import Continue, Enter, Wait
from rules.space.maps import Spot, Zone
from rules.units.clock import DAY, HOUR, YEAR
from tests.benchmarks.bench_maps import highest
from tests.benchmarks.measure import medians, party_of_six, ratio
from tests.dose_rules import dose_ruleset


def compare(table, *spans):
    """Each wait through the service, to its end, with passing dice."""
    start = table.campaign.cursor

    def wait(rounds):
        def work():
            entry = play.perform(Submission(table.id, roller=highest), Wait(rounds))
            while "until" in entry.after["table"]:
                entry = play.perform(Submission(table.id, roller=highest), Continue())

        return work

    def undo():
        assert not any(character.dead for character in table.world.party)
        while table.campaign.cursor > start:
            play.undo(table.submission(), table.scene.last_entry.pk)
        # Or the next wait would be timed clearing these away.
        table.campaign.entries.filter(undone=True).delete()

    return medians(*map(wait, spans), repeats=15, after=[undo] * len(spans))


def run():
    table = party_of_six()
    yield ratio("A healthy party: a year / a round", *compare(table, YEAR, 1), at_most=1.5)
    table.add_map()
    table.do(
        SaveZones((Zone("0" * 16, "Ruins", "area", "low", table.map, centre=(0, 0), radius=50),))
    )
    table.do(Put(table.who(), Spot(table.map, (0, 0))))
    yield ratio("In a zone: a year / 30 days", *compare(table, YEAR, 30 * DAY), at_most=18)
    table = party_of_six(dose_ruleset({"Hot": {"every": 1, "gain": "2"}}))
    table.do(Enter(table.who(), "hot"))
    yield ratio(
        "A fixed gain each round: a month / an hour", *compare(table, 30 * DAY, HOUR), at_most=2
    )
