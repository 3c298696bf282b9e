"""A waiting phone shows one of these words. They are easy to say, and no two sound alike."""

_WORDS = """
    acorn anchor apple badger bamboo banjo beaver biscuit button cactus camel canoe
    carrot cherry circus cobweb compass daisy dolphin donkey falcon feather garlic guitar hammer
    hedgehog helmet honey igloo jigsaw kettle ladder lemon lobster magnet mango meadow muffin
    mushroom noodle olive onion otter panda peacock pencil pepper piano pillow pumpkin
    rabbit rainbow robot sandwich spider teapot tiger tractor trumpet tulip violin walrus
"""
WORDS = frozenset(_WORDS.split())
