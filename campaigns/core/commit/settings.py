import msgspec

from campaigns.core.commit import play
from campaigns.core.commit.store import Submission, attempted, changing, changing_once
from rules.actions.roster import SetOptions
from rules.engine.state import Options


@attempted
def configure(
    submission: Submission, settings: dict[str, object], options: dict[str, object]
) -> None:
    submission.lock()
    with changing(submission.campaign_id) as scene:
        for name, value in settings.items():
            setattr(scene.campaign, name, value)
        old = scene.world.campaign.options
    new = msgspec.convert(msgspec.structs.asdict(old) | options, Options)
    if new != old:
        play.perform(submission, SetOptions(new))


@attempted
def annotate(submission: Submission, /, character_id: str, **columns: object) -> None:
    """Sets a character's notes or diagnosis, or how much of their medical record is shown."""
    with changing_once(submission) as scene:
        scene.campaign.character_set.filter(pk=character_id).update(**columns)
