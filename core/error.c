#include "core/error.h"

GQuark pm_error_quark(void) {
    return g_quark_from_static_string("portmark");
}
