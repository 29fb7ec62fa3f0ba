#pragma once

#error \
    "plait has no stand-in for GoogleMock: put the test in a file that needs only <gtest/gtest.h>"
