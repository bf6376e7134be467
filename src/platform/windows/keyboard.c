#include "platform/keyboard.h"

#include "platform/windows/win32.h"

void keyboard_forget(void)
{
    FlushConsoleInputBuffer(GetStdHandle(STD_INPUT_HANDLE));
}
