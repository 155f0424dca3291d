#include "tokens.h"

#include <ctype.h>

/* The length of the line break at `at`, or 0. */
static size_t line_break(const char *at)
{
    return at[0] == '\r' && at[1] == '\n' ? 2 : at[0] == '\r' || at[0] == '\n';
}

/* Drops a byte order mark, makes every line break '\n', and joins the lines that end in a backslash. Returns the line
 * that each remaining byte came from. */
static size_t *join_lines(text *source)
{
    size_t *lines = resize(NULL, source->size + 1, sizeof *lines), line = 1, kept = 0;
    for (const char *at = source->bytes + (strncmp(source->bytes, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0); *at;) {
        const size_t backslash = *at == '\\' ? 1 + strspn(at + 1, " \t") : 0, ending = line_break(at + backslash);
        if (!backslash || !ending) {
            lines[kept] = line;
            source->bytes[kept++] = (char)(ending ? '\n' : *at);
        }
        at += ending ? backslash + ending : 1;
        line += ending != 0;
    }
    source->bytes[source->size = kept] = '\0';
    lines[kept] = line;
    return lines;
}

static bool is_letter(char c)
{
    return isalnum((unsigned char)c) || c == '_' || c == '$' || (unsigned char)c > 127;
}

bool is_identifier(const char *word)
{
    return is_letter(*word);
}

/* Just past `closer`, or the end of the source. */
static const char *past(const char *at, const char *closer)
{
    const size_t length = strlen(closer);
    while (*at && strncmp(at, closer, length) != 0)
        at++;
    return *at ? at + length : at;
}

/* An open quote ends with its line, as in `#error don't`. */
static const char *past_quoted(const char *at, char closer)
{
    for (at++; *at && *at != '\n' && *at != closer; at++)
        at += *at == '\\' && at[1];
    return at + (*at == closer);
}

/* A number may hold digit separators, as in 1'000. */
static const char *past_number(const char *at)
{
    while (is_letter(*at) || *at == '.' || (*at == '\'' && is_letter(at[1])))
        at++;
    return at;
}

/* Null unless a raw string starts here, as in u8R"tag(text)tag". */
static const char *past_raw_string(const char *at)
{
    enum { LONGEST_TAG = 16 };
    at += strncmp(at, "u8", 2) == 0 ? 2 : *at == 'u' || *at == 'U' || *at == 'L';
    if (strncmp(at, "R\"", 2) != 0)
        return NULL;
    at += 2;
    const size_t tag = strcspn(at, "() \\\t\n");
    if (tag > LONGEST_TAG || at[tag] != '(')
        return NULL;
    char closer[LONGEST_TAG + 3];
    (void)snprintf(closer, sizeof closer, ")%.*s\"", (int)tag, at);
    return past(at + tag, closer);
}

/* Null unless a literal, a number or a header's name starts here. `next` is where its token would go. */
static const char *past_literal(const char *at, const token *next)
{
    if (*at == '"' || *at == '\'')
        return past_quoted(at, *at);
    if (*at == '<' && strcmp(next[-1].word, "include") == 0 && strcmp(next[-2].word, "#") == 0)
        return past_quoted(at, '>');
    return isdigit((unsigned char)*at) ? past_number(at) : past_raw_string(at);
}

static const char *past_blanks(const char *at)
{
    for (;;) {
        if (isspace((unsigned char)*at))
            at++;
        else if (at[0] == '/' && (at[1] == '/' || at[1] == '*'))
            at = past(at + 2, at[1] == '/' ? "\n" : "*/");
        else
            return at;
    }
}

tokens cut_tokens(text *source)
{
    size_t *lines = join_lines(source), room = BUFSIZ, count = 0;
    char *words = resize(NULL, source->size + 1, 2), *word = words + 1;
    const token empty = {words, 0};
    token *all = resize(NULL, room, sizeof *all);
    *words = '\0';
    while (count < TOKEN_MARGIN)
        all[count++] = empty;
    for (const char *at = past_blanks(source->bytes); *at; at = past_blanks(at)) {
        if (count + TOKEN_MARGIN == room)
            all = resize(all, room *= 2, sizeof *all);
        const char *literal = past_literal(at, all + count);
        all[count++] = (token){word, lines[at - source->bytes]};
        if (literal) {
            *word++ = '"';
            at = literal;
        } else {
            do
                *word++ = *at++;
            while (is_letter(at[-1]) && is_letter(*at));
        }
        *word++ = '\0';
    }
    for (size_t i = 0; i < TOKEN_MARGIN; i++)
        all[count + i] = empty;
    free(lines);
    return (tokens){all + TOKEN_MARGIN, count - TOKEN_MARGIN, words};
}

void free_tokens(tokens *all)
{
    free(all->first - TOKEN_MARGIN);
    free(all->words);
}
