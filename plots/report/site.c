#include "plots/report/site.h"

#include "plots/escape.h"

enum { LONGEST_NAME = 80 };

char *pm_site_name(PmSite *site, const char *kind, const char *wanted) {
    g_autoptr(GString) plain = g_string_new(NULL);
    for (const char *c = wanted; *c && plain->len < LONGEST_NAME; c++)
        if (g_ascii_isalnum(*c) || (*c == '.' && plain->len))
            g_string_append_c(plain, g_ascii_tolower(*c));
        else if (plain->len && plain->str[plain->len - 1] != '-')
            g_string_append_c(plain, '-');
    if (g_str_has_suffix(plain->str, "-"))
        g_string_truncate(plain, plain->len - 1);
    char *name = g_strdup(plain->str);
    for (unsigned i = 2; !g_hash_table_add(site->names, g_strconcat(kind, "/", name, NULL)); i++) {
        g_free(name);
        name = g_strdup_printf("%s-%u", plain->str, i);
    }
    return name;
}

PmQuery *pm_site_prepare(PmSite *site, const char *sql, const char *argument) {
    return pm_sql_query(site->store, sql, strchr(sql, '?') ? "t" : "", argument);
}

void pm_site_markup(PmSite *site, const char *markup, ...) {
    g_autoptr(GString) html = g_string_new(NULL);
    va_list texts;
    va_start(texts, markup);
    for (const char *slot; (slot = strstr(markup, "%s")); markup = slot + 2) {
        const char *text = va_arg(texts, const char *);
        g_string_append_len(html, markup, slot - markup);
        pm_append_escaped(html, text ? text : "", PM_FORMAT_HTML);
    }
    va_end(texts);
    fprintf(site->page, "%s%s", html->str, markup);
}

void pm_site_heading(PmSite *site, const char *text) {
    pm_site_markup(site, "<h2>%s</h2>\n", text);
}

void pm_site_paragraph(PmSite *site, const char *text) {
    pm_write_paragraph(text ? text : "", PM_FORMAT_HTML, site->page);
}
