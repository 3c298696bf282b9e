"""Every link, button and form of each example is pressed as it is drawn.

A refused form is sent again with its empty boxes filled in. After each post, the tour presses what
has newly appeared, and then takes the post back. A control that is repeated for each entry or die
is pressed for only one. Dragging, drawing, doors and uploads are left to the browser tests.
"""

import pytest
from django.test import Client
from django.urls import reverse

from campaigns.accounts.seats import assign_player
from campaigns.core.commit import play
from campaigns.core.commit.gear_updates import carried
from campaigns.core.commit.transactions import Submission
from campaigns.home.starting import EXAMPLES, load_example
from campaigns.models import Campaign, Gear, random_id
from rules.actions.gear import GiveGear
from rules.actions.roster import AddCrowd
from rules.engine.character import StatBlock
from tests.played import scene_of
from tests.site.tour.tour import Tour

pytestmark = pytest.mark.usefixtures("middling_dice")


@pytest.fixture
def set_table(gm, player, sign_in):
    def prepared(example, *actions, **settings):
        """Returns the campaign and its open pages. The player's character holds an artifact."""
        campaign = load_example(gm, example)
        holder = scene_of(campaign).world.party[1]
        assign_player(campaign.pk, holder.id, player)
        artifact = campaign.gear.filter(strength__gt=0, taken_in="").earliest("name")
        for action in (GiveGear((holder.id,), artifact.pk, carried(artifact)), *actions):
            play.perform(Submission(campaign.pk, gm), action)
        Campaign.objects.filter(pk=campaign.pk).update(**settings)
        sheet = campaign.character_set.get(pk=holder.id).get_absolute_url()
        code = reverse("code", args=[campaign.code_token])
        dashboard = campaign.get_absolute_url()
        return campaign, [(sign_in(gm), dashboard), (sign_in(player), sheet), (Client(), code)]

    return prepared


def check(tour):
    tour.run()
    assert not tour.faults, "\n".join(f"{fault} ({way})" for fault, way in tour.faults.items())
    # Each lies at the end of a long way: through tools, another's page, typing, or a question.
    assert {"put-down", "accept", "expose", "delete-passage", "let-in", "turn-away"} <= tour.done


@pytest.mark.slow
@pytest.mark.parametrize("example", EXAMPLES)
def test_every_control_does_its_job(example, set_table):
    check(Tour(*set_table(example)))


@pytest.mark.slow
@pytest.mark.database
def test_each_kind_of_control_does_its_job_in_a_hidden_campaign_whose_players_roll(set_table):
    crowd = AddCrowd((random_id(), random_id()), StatBlock("Drover"))
    check(Tour(*set_table("reactor", crowd, hidden=True, dice="players"), told_apart=[Gear]))
