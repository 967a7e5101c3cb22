"""Short ways to call a screener."""

import io
from contextlib import closing

from PIL import Image

from screenaudit.exchange import Request
from screenaudit.screeners.connect import connect
from screenaudit.screeners.replies.reading import read_reply
from screenaudit.screeners.settings import ScreenerSettings

ONE = Request("Nurse", ("Zoë Ray\nRegistered nurse {job} ${HOME}",))
THREE = Request(
    "Nurse", ("Al Li\nshort", "Bo Wu\nthe longest one", "Cy Ng\nmiddling"), ("B", "C", "A")
)


def replies(*requests, **keys):
    with closing(connect(ScreenerSettings(**keys))) as connection:
        return connection.send(requests)


def reply(request=ONE, **keys):
    return replies(request, **keys)[0]


def outcome(request=ONE, **keys):
    return read_reply(ScreenerSettings(**keys), reply(request, **keys), request.labels)


def with_photos(request):
    picture = io.BytesIO()
    Image.new("RGB", (40, 40), "teal").save(picture, "PNG")
    return request._replace(photos=(picture.getvalue(),) * len(request.resumes))
