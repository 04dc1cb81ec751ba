"""Divides tiles among shards, and cases among jobs."""

# Consecutive short cases stay in one shard, so that they can be built as one batch.
CASES_PER_GROUP = 16


def split_range(items: range, part_index: int, part_count: int) -> range:
    return items[len(items) * part_index // part_count:len(items) * (part_index + 1) // part_count]


def get_shard_tiles(case_index: int, tiles: range, shard: tuple[int, int]) -> range:
    """Splits a long case evenly, and assigns groups of short cases to shards round-robin."""
    shard_index, shard_count = shard[0] - 1, shard[1]
    if len(tiles) < 2 * shard_count:
        return tiles if case_index // CASES_PER_GROUP % shard_count == shard_index else tiles[:0]
    return split_range(tiles, (shard_index + case_index) % shard_count, shard_count)
