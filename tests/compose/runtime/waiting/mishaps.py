"""Playing mishaps and edits on a modelled cluster, and checking that it comes through each."""

import json
from collections import Counter

from function.kube.pausing import PAUSED_ANNOTATION
from tests.compose.language import SECRET
from tests.compose.runtime.waiting.cluster import CROSSPLANE, PROTECTED, Cluster, Live

ALLOW_DELETION = "patchwork.fn.crossplane.io/allow-deletion"
_DETAILS = "f:patchwork.fn.crossplane.io/connection-details"


class Player:
    """`edits` are more moves: each takes the cluster, changes what is asked of it, and says what it did."""

    def __init__(self, rng, pipeline, specs, objects=(), edits=()):
        self.rng, self.specs, self.objects = rng, specs, objects
        self.cluster = Cluster(pipeline, specs[0], objects).settle()
        self.mishaps = [self.lose_status, self.delete, self.restore, self.restore_bare, self.take_object_away]
        self.edits = [self.change_spec, self.change_spec, *edits]
        self.history, self.seen, self._goals = [], Counter(), {}

    def _some(self, cluster):
        name = self.rng.choice(sorted(cluster.live))
        cluster.stalled.add(name)
        return name

    def lose_status(self, cluster):
        cluster.live[name := self._some(cluster)].lose_status()
        return f"{name} loses its status"

    def delete(self, cluster):
        del cluster.live[name := self._some(cluster)]
        return f"{name} is deleted by hand"

    def restore(self, cluster):
        cluster.status, cluster.stalled = {}, set(cluster.live)
        for each in cluster.live.values():
            each.lose_status()
        return "a restore"

    def restore_bare(self, cluster):
        for each in cluster.live.values():
            each.lose_managed_fields()
        return f"{self.restore(cluster)} without managedFields"

    def take_object_away(self, cluster):
        cluster.objects = []
        return "the required objects are away"

    def change_spec(self, cluster):
        cluster.spec = self.rng.choice(self.specs)
        return f"the spec becomes {cluster.spec}"

    def pause_or_resume(self, cluster):
        if cluster.annotations.pop(PAUSED_ANNOTATION, None):
            return "resume"
        cluster.annotations[PAUSED_ANNOTATION] = "true"
        return "pause"

    def goal(self):
        """What a new XR would get."""
        cluster = self.cluster
        key = json.dumps([cluster.pipeline, cluster.spec, cluster.annotations], default=str)
        if key not in self._goals:
            self._goals[key] = Cluster(cluster.pipeline, cluster.spec, self.objects, cluster.annotations).settle()
        return self._goals[key]

    def play(self, turns):
        for _ in range(turns):
            moves = self.rng.sample(self.mishaps, self.rng.choice([1, 1, 2]))
            edits = self.rng.sample(self.edits, self.rng.choice([0, 0, 1, 2]))
            edits += [self.pause_or_resume] * (self.rng.random() < 0.3)
            try:
                self._turn(moves, edits)
            except AssertionError as error:
                error.add_note("after: " + "; then ".join(self.history))
                raise

    def _turn(self, mishaps, edits):
        cluster = self.cluster
        self.history.append(" and ".join(move(cluster) for move in [*mishaps, *edits] if cluster.live))
        goal, before = self.goal(), {name: (each, each.authored()) for name, each in cluster.live.items()}
        protected = {name for name, each in cluster.live.items() if each.is_protected()}

        def check_nothing_is_lost():
            released = cluster.annotations.get(ALLOW_DELETION)
            for name, (live, authored) in before.items():
                # The Secret goes with its last detail, and an edit may replace one with another that is yet to come.
                is_wanted = name in goal.live and not (edits and name == SECRET)
                if is_wanted or (name in protected and live.is_protected() and not released):
                    assert cluster.live.get(name) is live, f"{name} is deleted"
                if name in goal.live and not edits:
                    assert live.authored() == authored, f"{name} changes"
                assert not live.owned[CROSSPLANE] & Live.records.keys(), f"we take over the provider's part of {name}"
            self._check_pause(goal)

        cluster.settle(check_nothing_is_lost)
        self.seen.update(words for words in ("waits for", "as last applied") if words in cluster.said)
        cluster.stalled, cluster.objects = set(), list(self.objects)
        cluster.settle(check_nothing_is_lost)
        self.seen.update(words for words in ("is kept", "protected") if words in cluster.said)
        self.seen["deleted"] += bool(before.keys() - cluster.live.keys())
        self._check_is_as_new(goal)

    def _check_pause(self, goal):
        """Even while it waits, a resource is paused exactly when a new XR's would be."""

        def is_paused(live):
            return any(path[-1].endswith("/paused") for path in live.applied)

        for name, live in self.cluster.live.items():
            if name in goal.live:
                assert is_paused(live) == is_paused(goal.live[name]), f"the pause of {name} is wrong"
            elif PAUSED_ANNOTATION not in self.cluster.annotations:
                assert not is_paused(live), f"{name} stays paused"

    def _check_is_as_new(self, goal):
        cluster = self.cluster
        applied, wanted = cluster.applied(), goal.applied()
        for name, live in cluster.live.items():
            # Nobody owns an annotation that was there at a bare restore, so it goes on protecting.
            if any(path[-1] == f"f:{PROTECTED}" for path in live.fields.keys() - live.applied.keys()):
                for each in (applied, wanted):
                    if name in each:
                        each[name] = {path: value for path, value in each[name].items() if path[-1] != _DETAILS}
        extra = applied.keys() - wanted.keys()
        assert not [name for name in extra - {SECRET} if f'"{name}"' not in cluster.said], "kept, and not reported"
        # A kept resource's connection details stay published.
        for name in wanted.keys() - ({SECRET} if extra else set()):
            assert applied.get(name) == wanted[name], f"{name} is not as a new XR's: {cluster.said}"
        if not extra:
            assert (cluster.status, cluster.composed) == (goal.status, goal.composed)
