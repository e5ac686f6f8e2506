#include "cli/commands.h"

#include "worker/serve.h"

#include <sys/stat.h>
#include <unistd.h>

enum { WORKER_SOCKET = 3 };

int command_worker(Arena *arena, Words args) {
    struct stat status;
    if (args.count || fstat(WORKER_SOCKET, &status) != 0 || !S_ISSOCK(status.st_mode)) {
        fputs("gpulit: error: --worker is for gpulit's own use\n", stderr);
        return EXIT_USAGE;
    }
    worker_serve(arena, WORKER_SOCKET);
    // Drivers' exit handlers are slow, and some hang.
    _exit(EXIT_WELL);
}
