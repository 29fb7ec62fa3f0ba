#pragma once

#define FRIEND_TEST(suite, name) friend class suite##_##name##_Test
