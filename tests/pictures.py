import io

from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import Image


def png(width=400, height=200):
    buffer = io.BytesIO()
    Image.new("RGB", (width, height), "tan").save(buffer, "PNG")
    return buffer.getvalue()


def upload(content=None, name="map.png"):
    return SimpleUploadedFile(name, content or png())
