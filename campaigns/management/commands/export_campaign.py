from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandParser

from campaigns.archive.exporting import export_campaign
from campaigns.archive.map_pictures import lost_pictures
from campaigns.management.base import find_campaign, plain_errors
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
            campaign = find_campaign(options["campaign"])
            _write(campaign, options["file"])
        for warning in lost_pictures(campaign):
            self.stderr.write(warning)
        self.stdout.write(f"Exported {campaign} to {options['file']}.")


def _write(campaign: Campaign, path: Path) -> None:
    file = path.open("xb")
    try:
        with file:
            export_campaign(campaign.pk, file)
    except BaseException:
        path.unlink()
        raise
