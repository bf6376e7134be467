/* What a test needs native speed or a bare instruction for. Each mode prints its counts. */
#include <errno.h>
#include <fcntl.h>
#include <netinet/in.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <unistd.h>

static char path[64];
static struct sockaddr_in address = {AF_INET};
static char **words;

/* The denied one is there for a moment only, or logging its denials would take most of the time. */
static void linger(int rounds)
{
    for (volatile int i = 0; i < rounds; i++)
        continue;
}

static void *flip_path(void *unused)
{
    for (;;) {
        memcpy(path, "fine", sizeof "fine");
        linger(400);
        memcpy(path, ".env", sizeof ".env");
        linger(40);
    }
    return unused;
}

static void *flip_link(void *unused)
{
    for (;;) {
        if (renameat2(AT_FDCWD, "link", AT_FDCWD, "other", RENAME_EXCHANGE) != 0)
            exit(1);
    }
    return unused;
}

static void *flip_port(void *unused)
{
    for (int turn = 0;; turn ^= 1) {
        address.sin_port = htons((uint16_t)strtol(words[3 + turn], NULL, 10));
        linger(40);
    }
    return unused;
}

static void count_reads(long rounds)
{
    long secret = 0;
    long fine = 0;
    long denied = 0;
    for (long i = 0; i < rounds; i++) {
        char text[8] = {0};
        int file = open(path, O_RDONLY);
        denied += file < 0 && errno == EACCES;
        if (file >= 0 && read(file, text, sizeof text - 1) > 0)
            ++*(strcmp(text, "fine") == 0 ? &fine : &secret);
        close(file);
    }
    printf("%ld %ld %ld\n", secret, fine, denied);
}

static void count_connections(long rounds)
{
    long denied = 0;
    address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    for (long i = 0; i < rounds; i++) {
        int client = socket(AF_INET, SOCK_STREAM, 0);
        denied += connect(client, (void *)&address, sizeof address) != 0 && errno == EACCES;
        close(client);
    }
    printf("%ld\n", denied);
}

static void ignore(int number)
{
    (void)number;
}

/* A call that a signal restarts must not have been made already. */
static void count_false_collisions(long rounds)
{
    long collisions = 0;
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = ignore, .sa_flags = SA_RESTART}, NULL);
    setitimer(ITIMER_REAL, &(struct itimerval){{0, 200}, {0, 200}}, NULL);
    for (long i = 0; i < rounds; i++) {
        int file = open("new", O_WRONLY | O_CREAT | O_EXCL, 0600);
        collisions += file < 0;
        close(file);
        collisions += unlink("new") != 0;
    }
    printf("%ld\n", collisions);
}

static void open_as_32_bit(void)
{
#ifdef __x86_64__
    enum { OPEN = 5 };
    char *low = mmap(NULL, sizeof ".env", PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_32BIT, -1, 0);
    memcpy(low, ".env", sizeof ".env");
    int result = OPEN;
    __asm__ volatile("int $0x80" : "+a"(result) : "b"(low), "c"(O_RDONLY) : "memory");
    printf("%d\n", result);
#endif
}

int main(int count, char **arguments)
{
    static const struct {
        const char *name;
        void *(*flip)(void *unused);
        void (*try)(long rounds);
    } races[] = {
        {"path", flip_path, count_reads},
        {"link", flip_link, count_reads},
        {"port", flip_port, count_connections},
        {"signals", NULL, count_false_collisions},
    };
    words = arguments;
    memcpy(path, "link", sizeof "link");
    if (count < 3)
        open_as_32_bit();
    for (size_t i = 0; count >= 3 && i < sizeof races / sizeof *races; i++) {
        pthread_t thread;
        if (strcmp(arguments[1], races[i].name) != 0)
            continue;
        if (races[i].flip)
            pthread_create(&thread, NULL, races[i].flip, NULL);
        races[i].try(strtol(arguments[2], NULL, 10));
    }
    return 0;
}
