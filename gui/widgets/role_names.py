"""How the wizard and the Data screen word a column's role."""

from engine.data.table import Role

ROLES = {
    Role.TARGET: ("Target", "What is predicted."),
    Role.GROUND: ("Ground", "An input that is known before boring."),
    Role.MACHINE: ("Machine", "An input that is known only after boring."),
    Role.CHAINAGE: ("Chainage", "Position along the drive, or depth. Models are tested on whole stretches."),
    Role.GROUP: ("Group", "Borehole, site or material. Models are tested on whole groups."),
    Role.IGNORE: ("Unused", "Kept in the table, but not learned from."),
}
