"""Each pipeline of stories.yaml comes through mishaps: nothing is lost, and it ends as a new XR would."""

import random
from pathlib import Path

import pytest
import yaml

from tests.compose.runtime.waiting.mishaps import Player

STORIES = yaml.load(Path(__file__).with_name("stories.yaml").read_text(), yaml.CSafeLoader)


@pytest.mark.parametrize("name", [name for name in STORIES if not name.startswith(".")])
def test_it_comes_through(name):
    story = STORIES[name]
    player = Player(random.Random(name), story["pipeline"], story["specs"], story.get("objects", ()))
    assert sorted(player.cluster.live) == sorted(story["makes"])
    player.play(turns=12)
