/* Compilers' logs, as the reason of a case. */
#pragma once

/* One line with the first errors of a compiler's log, and without this machine's folders. */
char *pm_log_errors(const char *log);

/* NVIDIA's OpenCL ignores #line. This gives its log the files and lines that the source states. */
char *pm_log_locate(const char *log, const char *source);
