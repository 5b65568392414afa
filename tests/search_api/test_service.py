import asyncio
import threading

from search_api.service import Service


def test_a_slow_search_gives_up_its_turn(collection):
    service, released = Service(collection), threading.Event()

    async def both():
        return await asyncio.gather(service.run(lambda: released.wait(30)), service.run(released.set))

    assert asyncio.run(both()) == [True, None]
