from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.db.models import Q

from campaigns.archive.exporting import export_campaign
from campaigns.management.errors import plain_errors
from campaigns.models import Campaign


class Command(BaseCommand):
    help = "Writes one campaign to an archive. Play can go on meanwhile."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "campaign", metavar="CAMPAIGN", help="its name, or the id in its address"
        )
        parser.add_argument("file", type=Path, metavar="FILE", help="a zip that does not exist yet")

    def handle(self, *args: Any, **options: Any) -> None:
        with plain_errors(f"Cannot write {options['file']}"):
            campaign = _find(options["campaign"])
            _write(campaign, options["file"])
        self.stdout.write(f"Exported {campaign} to {options['file']}.")


def _find(wanted: str) -> Campaign:
    found = list(Campaign.objects.filter(Q(pk=wanted) | Q(name__iexact=wanted)))
    if not found:
        raise CommandError(f"No campaign has the name or id “{wanted}”.")
    if len(found) > 1:
        ids = ", ".join(campaign.pk for campaign in found)
        raise CommandError(f"Several campaigns are called “{wanted}”. Give an id: {ids}.")
    return found[0]


def _write(campaign: Campaign, path: Path) -> None:
    file = path.open("xb")
    try:
        with file:
            export_campaign(campaign.pk, file)
    except BaseException:
        path.unlink()
        raise
