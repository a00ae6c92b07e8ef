/* The part of --help that derives from the filters' declarations. */
#pragma once

/* Every filter with its parameters. g_free it. */
char *clfx_command_describe_filters(void);
