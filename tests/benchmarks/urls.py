from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.urls import path

from radsite.urls import urlpatterns as product

urlpatterns = [path("floor/", login_required(lambda request: HttpResponse("ok"))), *product]
