"""What a step tells the XR's owner: failed validations, and conditions."""

from function.input.model import Cel, Model, field

ACTIONS = ("Fail", "Warn")
TARGETS = ("CompositeAndClaim", "Composite")


class Validation(Model):
    """A rule that the XR must meet. One result lists every failure, on the XR and its claim."""

    always_required = ("expression",)

    expression: Cel | None = field("It must be true. With Fail, it cannot read `resources` or `xr.status`.")
    message: str | None = field("What to say when it is false. It may use `${}`. Unless given, the expression.")
    action: str = field(
        "Fail applies nothing, and holds back new resources while the expression waits. Warn only warns.",
        "Fail",
        choices=ACTIONS,
    )


class StatusCondition(Model):
    """A condition to set on the XR."""

    always_required = ("type", "status")

    type: str = field("Such as DatabaseReady. It cannot be one of Crossplane's own, or Composed.", "")
    status: Cel | None = field("An expression that is true or false. The condition is Unknown while it waits.")
    reason: str | None = field("It may use `${}`. Unless given, Satisfied, Unsatisfied or Waiting.")
    message: str | None = field("It may use `${}`.")
    target: str = field("Whether the claim gets it too.", "CompositeAndClaim", choices=TARGETS)
