/* The native run has no TZ, so it is given one. */
#include "probe.h"

#include <langinfo.h>
#include <locale.h>

typedef const char* format_text;

static void show_date(const struct tm* date) {
    if (!date) {
        printf("no date, errno %d\n", errno);
        return;
    }
    printf("%d-%d-%d %d:%d:%d %d %d %d %ld %s\n", date->tm_year, date->tm_mon, date->tm_mday,
           date->tm_hour, date->tm_min, date->tm_sec, date->tm_wday, date->tm_yday, date->tm_isdst,
           date->tm_gmtoff, date->tm_zone);
}

static void dates(void) {
    char text[300];
    struct tm date;
    EACH(time_t, moment, 0, -1, 951782400, 1L << 40, LONG_MAX) {
        show_date(gmtime(&moment));
        show_date(gmtime_r(&moment, &date));
        show_date(localtime(&moment));
        show_date(localtime_r(&moment, &date));
        SHOW_TEXT(ctime(&moment));
        SHOW_TEXT(ctime_r(&moment, text));
    }
    EACH_INT(summer, -1, 0, 1) {
        date = (struct tm){61, -1, 25, 31, 13, 100, .tm_isdst = summer};
        SHOW(mktime(&date));
        show_date(&date);
    }
    date.tm_mday = 0;
    SHOW(timegm(&date));
    show_date(&date);
    SHOW_TEXT(asctime(&date));
    SHOW_TEXT(asctime_r(&date, text));
    SHOW(timegm(&(struct tm){.tm_year = INT_MAX, .tm_mon = 99}));
    EACH(format_text, format, "%a %A %b %B %c %C %d %D %e %F %g %G %h %H %I %j %k %l %m %M",
         "%n %p %P %r %R %s %S %t %T %u %U %V %w %W %x %X %y %Y %z %Z %%",
         "%-d %_H %^a %6Y %Ey %Od %q %", "") {
        SHOW(strftime(text, sizeof text, format, &date));
        SHOW_TEXT(text);
    }
    EACH_INT(size, 0, 4, 5) {
        SHOW(strftime(text, size, "%Y", &date));
    }
    struct tm partial;
    partial.tm_hour = 7;
    SHOW(strftime(text, sizeof text, "%H", &partial));
    printf("%s %ld %d\n", tzname[0], timezone, daylight);
}

static void locales(void) {
    EACH(text, name, NULL, "", "C", "POSIX", "xx_XX") {
        SHOW_TEXT(setlocale(LC_ALL, name));
        SHOW(newlocale(LC_NUMERIC_MASK, name, NULL) != NULL);
    }
    SHOW_TEXT(setlocale(99, "C"));
    SHOW(newlocale(-1, "C", NULL));
    locale_t locale = duplocale(newlocale(LC_ALL_MASK, "C", NULL));
    SHOW(uselocale(locale) == LC_GLOBAL_LOCALE);
    SHOW(uselocale(NULL) == locale);
    SHOW(uselocale(LC_GLOBAL_LOCALE) == locale);
    freelocale(locale);
    const struct lconv* numbers = localeconv();
    printf("%s|%s|%s|%d %d %zu\n", numbers->decimal_point, numbers->thousands_sep, numbers->negative_sign,
           numbers->int_frac_digits, numbers->int_n_sign_posn, MB_CUR_MAX);
    EACH(int, item, CODESET, RADIXCHAR, THOUSEP, GROUPING, CRNCYSTR, YESEXPR, NOEXPR) {
        SHOW_TEXT(nl_langinfo(item));
    }
    for (int item = ABDAY_1; item <= T_FMT_AMPM; item++) {
        puts(nl_langinfo(item));
    }
}

int main(void) {
    setenv("TZ", "UTC0", 1);
    tzset();
    dates();
    locales();
    end_probe();
}
