#pragma once

INLINE real start(void) {
    return OFFSET;
}
