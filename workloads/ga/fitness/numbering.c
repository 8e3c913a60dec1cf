/* Threshold accepting on a sample of random paths: channels swap places unless that costs more than
 * a threshold, which falls to zero. */
#include "workloads/ga/fitness/numbering.h"

#include "core/numbers.h"
#include "workloads/ga/fitness/forks.h"

enum {
    USERS_PER_CHANNEL = 64, /* paths of the sample, on average */
    MOST_PATHS = 1 << 14,
    FIRST_THRESHOLD = 45,
    SWAPS_PER_CHOICE = 128, /* of a word for a channel */
    MOST_SWAPS = 1 << 18,
};

typedef struct {
    size_t row_words, word_bits;
    GArray **users;   /* by channel: the sample's paths that hold it, as uint32_t */
    uint8_t *hops;    /* by [path][word] */
    uint8_t *touched; /* by [path][word % GA_MARKS]: words */
} Sample;

/* Adds the channel to the word (+1) or takes it out (-1), and gives the change in cost. A path
 * costs the square of the words that it touches in each class. */
static int shift(const Sample *sample, size_t channel, size_t place, int change) {
    const GArray *users = sample->users[channel];
    const size_t word = place / sample->word_bits;
    int cost = 0;
    for (size_t i = 0; i < users->len; i++) {
        const size_t path = g_array_index(users, uint32_t, i);
        uint8_t *hops = &sample->hops[path * sample->row_words + word];
        uint8_t *touched = &sample->touched[path * GA_MARKS + word % GA_MARKS];
        const int before = *touched, after = before + (*hops + change > 0) - (*hops > 0);
        *hops = (uint8_t)(*hops + change);
        *touched = (uint8_t)after;
        cost += after * after - before * before;
    }
    return cost;
}

static int swap(const Sample *sample, size_t *channel_at, size_t one, size_t other) {
    const size_t first = channel_at[one], second = channel_at[other];
    channel_at[one] = second;
    channel_at[other] = first;
    int cost = shift(sample, first, one, -1);
    cost += shift(sample, second, other, -1);
    cost += shift(sample, first, other, 1);
    return cost + shift(sample, second, one, 1);
}

static void draw_paths(const Sample *sample, const GaNetwork *network, uint32_t paths,
                       PmRandom *random) {
    for (uint32_t path = 0; path < paths; path++) {
        const GaMessage message = ga_message(network, pm_draw_below(random, network->messages));
        const size_t rank = pm_draw_below(random, (size_t)network->paths[message.from][message.to]);
        uint16_t channels[GA_MAX_NODES];
        for (size_t hop = ga_path(network, message, rank, channels); hop-- > 0;)
            g_array_append_val(sample->users[channels[hop]], path);
    }
}

static uint32_t mark_of(size_t place, size_t word_bits) {
    return (uint32_t)(0x80000000U >> place % word_bits | place / word_bits);
}

/* Places beyond the channels hold stand-ins that no path uses. */
void ga_cluster_channels(GaNumbering *numbering, const GaNetwork *network) {
    const size_t row_words = numbering->row_words, word_bits = 32 - numbering->index_bits;
    const size_t places = row_words * word_bits;
    g_autofree size_t *channel_at = g_new(size_t, places);
    const size_t paths = MIN(
        USERS_PER_CHANNEL * network->channels * network->messages / network->hops + 1, MOST_PATHS);
    g_autoptr(GPtrArray) users = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    g_autofree uint8_t *counts = g_malloc0(paths * (row_words + GA_MARKS));
    for (size_t place = 0; place < places; place++)
        g_ptr_array_add(users, g_array_new(false, false, sizeof(uint32_t)));
    const Sample sample = {row_words, word_bits, (GArray **)users->pdata, counts,
                           counts + paths * row_words};
    PmRandom random = {0};
    draw_paths(&sample, network, (uint32_t)paths, &random);
    for (size_t place = 0; place < places; place++)
        shift(&sample, channel_at[place] = place, place, 1);
    const size_t swaps =
        MIN(SWAPS_PER_CHOICE * network->channels * pm_divide_up(network->channels, word_bits),
            MOST_SWAPS);
    for (size_t left = swaps; left > 0; left--) {
        const size_t one = pm_draw_below(&random, places), other = pm_draw_below(&random, places);
        if (swap(&sample, channel_at, one, other) > (int)(FIRST_THRESHOLD * left / swaps))
            swap(&sample, channel_at, one, other);
    }
    for (size_t place = 0; place < places; place++)
        if (channel_at[place] < network->channels)
            numbering->marks[channel_at[place]] = mark_of(place, word_bits);
}

GaNumbering *ga_number_channels(const GaNetwork *network) {
    size_t words = GA_MARKS;
    while (words * (32 - g_bit_storage(words - 1)) < network->channels)
        words += words < GA_LONGEST_WHOLE_ROW ? words : GA_MARKS;
    GaNumbering *numbering = g_malloc(sizeof *numbering + network->channels * sizeof(uint32_t));
    *numbering = (GaNumbering){words, g_bit_storage(words - 1)};
    for (size_t channel = 0; channel < network->channels; channel++)
        numbering->marks[channel] = mark_of(channel, 32 - numbering->index_bits);
    return numbering;
}
