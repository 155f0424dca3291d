/* Finds the launchers that a program's sources use. */
#ifndef SCAN_H
#define SCAN_H

#include "common.h"

/* What follows the list of stamps: nothing, their prototypes, or their kernels. */
typedef enum { LIST_ONLY, DECLARED, EXPORTED } list_form;

/* How every list begins. */
#define SCAN_BANNER "/* Written by kiln-gen scan. Changes will be lost. */\n"

/* Prints the list, or else reports every mistake and returns false. A path of "-" is the standard input. */
bool scan(char *const *paths, size_t count, list_form form, FILE *out);

#endif
