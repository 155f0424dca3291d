/* Runs code that may abort in a child process. */
#ifndef CHILD_H
#define CHILD_H

#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include "arena.h"

/* The function must abort with this in its message, or if there is none, return 0. */
static inline void expect_child(int (*function)(const void *), const void *argument, const char *message)
{
    int pipe_ends[2], status = 0;
    assert_int_equal(pipe(pipe_ends), 0);
    const pid_t child = fork();
    if (child == 0) {
        dup2(pipe_ends[1], STDERR_FILENO);
        _exit(function(argument));
    }
    char said[200] = {0};
    close(pipe_ends[1]);
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_true(read(pipe_ends[0], said, sizeof said - 1) >= 0);
    close(pipe_ends[0]);
    assert_true(message ? WIFSIGNALED(status) && WTERMSIG(status) == SIGABRT && strstr(said, message) : status == 0);
}

#endif
