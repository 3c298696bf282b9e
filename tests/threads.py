from concurrent.futures import ThreadPoolExecutor

from django.db import connection


def elsewhere(act):
    """Acts on a database connection of its own, as another request would."""

    def alone():
        try:
            act()
        finally:
            connection.close()

    with ThreadPoolExecutor() as pool:
        pool.submit(alone).result()
