"""The members of `auto`, in words. Their keys are kept in project files."""

from enum import StrEnum


class MemberKey(StrEnum):
    PROCESS = "process"
    LOG_PROCESS = "log-process"
    ROBUST_PROCESS = "robust-process"
    SELECTIVE_PROCESS = "selective-process"
    POWER_LAW = "power-law"
    TREND = "trend"
    EXTRA_TREES = "extra-trees"
    BOOSTED_TREES = "boosted-trees"
    SUPPORT_VECTORS = "support-vectors"


# Each member's name, and what it adds.
MEMBERS = {
    MemberKey.PROCESS: ("Two-scale Gaussian process", "A trend, a broad surface and fine detail"),
    MemberKey.LOG_PROCESS: ("Log Gaussian process", "Effects that multiply each other"),
    MemberKey.ROBUST_PROCESS: ("Robust Gaussian process", "Discounts outliers and local quirks"),
    MemberKey.SELECTIVE_PROCESS: ("Selective Gaussian process", "Drops inputs that say little"),
    MemberKey.POWER_LAW: ("Power law", "A product of powers of the inputs"),
    MemberKey.TREND: ("Ridge trend", "A sum of one gentle curve per input"),
    MemberKey.EXTRA_TREES: ("Extra trees", "Averages of similar samples"),
    MemberKey.BOOSTED_TREES: ("Boosted trees", "Steps and thresholds"),
    MemberKey.SUPPORT_VECTORS: ("Support vectors", "Falls back to the average on unfamiliar ground"),
}


def detail_name(key: MemberKey) -> str:
    """Where a fit's details hold this member's weight and out-of-fold RMSE."""
    return f"member:{key}"
