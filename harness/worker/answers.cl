/* Work-item i takes every word whose place is i modulo `items`. */

/* All bits set is a NaN. */
KERNEL(poison_words)(GLOBAL uint *words, ulong count, uint items) {
    FOR_EACH (i, items)
        for (ulong at = i; at < count; at += items)
            words[at] = ~0U;
}

/* Each step can be undone, so one changed word always changes the digest. */
KERNEL(digest_words)(GLOBAL const uint *words, ulong count, uint items, GLOBAL ulong *digests) {
    FOR_EACH (i, items) {
        ulong digest = 0;
        for (ulong at = i; at < count; at += items) {
            digest = (digest ^ words[at]) * 0x9E3779B97F4A7C15UL;
            digest ^= digest >> 29;
        }
        digests[i] = digest;
    }
}
