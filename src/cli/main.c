/* The crease program. */
#include "cli/frame.h"

int main(int argc, char **argv)
{
    return cli_main("crease", cli_commands, argc, argv);
}
