#include "inspect/preview/heat_scale.h"

/* Each level doubles, and is lighter than the last, so the scale also reads in grey. */
const uint32_t ftex_heat_colors[FTEX_HEAT_LEVELS] = {0x000000, 0x1F1A5E, 0x4B1C86, 0x7B2382,
                                                     0xAB3070, 0xD64B4E, 0xF27229, 0xFBA40F,
                                                     0xF7D83F, 0xFFFFD9};

const ftex_heat_step ftex_angle_steps[FTEX_HEAT_LEVELS] = {
    {0, "0"},   {1, ">0"},  {50, "0.5"},  {100, "1"},   {200, "2"},
    {400, "4"}, {800, "8"}, {1600, "16"}, {3200, "32"}, {FTEX_HOTTEST_ERROR, "64"}};

const ftex_heat_step ftex_code_steps[FTEX_HEAT_LEVELS] = {
    {0, "0"}, {1, "1"},   {2, "2"},   {3, "3"},   {4, "4"},
    {8, "8"}, {16, "16"}, {32, "32"}, {64, "64"}, {128, "128"}};
