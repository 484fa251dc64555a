"""How the wizard and the Data screen word a column's role."""

from engine.data import vocabulary
from engine.data.table import Column, Role

ROLES = {
    Role.TARGET: ("Target", "What is predicted."),
    Role.GROUND: ("Ground", "An input that is known before boring."),
    Role.MACHINE: ("Machine", "An input that is known only after boring."),
    Role.CHAINAGE: ("Chainage", "Position along the drive, or depth. Models are tested on whole stretches."),
    Role.GROUP: ("Group", "Borehole, site or material. Models are tested on whole groups."),
    Role.IGNORE: ("Unused", "Kept in the table, but not learned from."),
}


def about(column: Column) -> str:
    """What a column is, and why it has its role."""
    known = vocabulary.QUANTITIES.get(column.quantity)
    name, meaning = ROLES[column.role]
    lines = [
        known and known.name != name and known.name,
        column.formula and f"= {column.formula}",
        f"{name}. {column.reason or meaning}",
    ]
    return "\n".join(line for line in lines if line)
