#include "platform/keyboard.h"

#include <termios.h>
#include <unistd.h>

void keyboard_forget(void)
{
    tcflush(STDIN_FILENO, TCIFLUSH);
}
