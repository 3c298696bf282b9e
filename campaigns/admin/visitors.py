from typing import cast

from django.db.models import QuerySet
from django.http import HttpRequest

from campaigns.models import Campaign, User


def visitor(request: HttpRequest) -> User:
    return cast(User, request.user)


def known_campaigns(user: User) -> QuerySet[Campaign]:
    campaigns = Campaign.objects.all()
    return campaigns if user.is_superuser else campaigns.filter(memberships__user=user)
