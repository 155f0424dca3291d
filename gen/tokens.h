/* Cuts C, C++ or CUDA source into words and punctuation, without comments and literals. Nothing is preprocessed. */
#ifndef TOKENS_H
#define TOKENS_H

#include "common.h"

/* An identifier, or one other character. A number or a literal is a lone quote. */
typedef struct {
    char *word;
    size_t line;
} token;

/* A few empty tokens come before the first and after the last, so a reader can look that far either way. */
enum { TOKEN_MARGIN = 4 };
typedef struct {
    token *first;
    size_t count;
    char *words;
} tokens;

/* The source has no zero bytes. It is used up, but not freed. */
tokens cut_tokens(text *source);
void free_tokens(tokens *all);

bool is_identifier(const char *word);

#endif
