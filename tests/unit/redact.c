#include "unit/unit.h"

#include "formats/json.h"
#include "guard/audit/redact.h"

static const char *const secret_texts[][2] = {
    {"https://me:p@ss@example.com/a", "https://[redacted]@example.com/a"},
    {"http://h/?q=1&key=abc&X-Amz-Signature=d#f",
     "http://h/?q=1&key=[redacted]&X-Amz-Signature=[redacted]"},
    {"DB_PASSWORD='a b' make", "DB_PASSWORD='[redacted]' make"},
    {"tool --api-key abc --out x", "tool --api-key [redacted] --out x"},
    {"curl -H 'Authorization: Basic YTpi' h", "curl -H 'Authorization: [redacted]' h"},
    {"curl -u me:pw h", "curl -u [redacted] h"},
    {"curl -d '{\"clientSecret\": \"a\\\"b\"}'", "curl -d '{\"clientSecret\": \"[redacted]\"}'"},
    {"mysql -uroot -pabc shop", "mysql -uroot -p[redacted] shop"},
    {"/usr/bin/mysql -p'a b' shop", "/usr/bin/mysql -p'[redacted]' shop"},
    {"redis-cli -a abc ping", "redis-cli -a [redacted] ping"},
    {"curl -su me:pw -ume:pw --user=me:pw h",
     "curl -su [redacted] -u[redacted] --user=[redacted] h"},
    {"curl -u 'my name:pw' h", "curl -u '[redacted]' h"},
    {"curl -H 'X-Mine: a b' -HX-Too:c h", "curl -H 'X-Mine: [redacted]' -HX-Too:[redacted] h"},
    {"curl -b 'sid=a; x=b' h", "curl -b '[redacted]' h"},
    {"aws configure set aws_secret_access_key abc",
     "aws configure set aws_secret_access_key [redacted]"},
    {"PASSWORD=a\\ b'c d' make", "PASSWORD=[redacted] make"},
    {"PASSWORD=a\\&b\\;c make", "PASSWORD=[redacted] make"},
    {"PASSWORD=$(echo a $(b) c)d make", "PASSWORD=[redacted] make"},
    {"PASSWORD=$(echo a", "PASSWORD=[redacted]"},
    {"x $(TOKEN=a y) 'TOKEN=b' z", "x $(TOKEN=[redacted] y) 'TOKEN=[redacted]' z"},
    {"http://h/?password=a)b'c;d&q=1", "http://h/?password=[redacted]&q=1"},
    {"http://h/?user%5Bpass%5D=a&user[token]=b",
     "http://h/?user%5Bpass%5D=[redacted]&user[token]=[redacted]"},
    {"http://h/?to=%2Fa%3Ftoken%3Db", "http://h/?to=%2Fa%3Ftoken%3D[redacted]"},
    {"run(['tool', '--token', 'a b'])", "run(['tool', '--token', '[redacted]'])"},
    {"tool --password \"-Ab3cd\" x", "tool --password \"[redacted]\" x"},
    {"tool --password ')a b' --token \"a\\\"b\" x",
     "tool --password '[redacted]' --token \"[redacted]\" x"},
    {"curl --user='me:pw' --header=\"X-A: b\" h",
     "curl --user='[redacted]' --header=\"X-A: [redacted]\" h"},
    {"curl -u \"$U\":pw h", "curl -u \"[redacted]\" h"},
    {"sh -c \"curl -u \\\"me:p w\\\" h\"", "sh -c \"curl -u \\\"[redacted]\\\" h\""},
    {"sh -c 'mysql -pabc' && ls", "sh -c 'mysql -p[redacted]' && ls"},
    {"mysql -e 'a; b' \\\n -pabc; mkdir -p c", "mysql -e 'a; b' \\\n -p[redacted]; mkdir -p c"},
    {"run(['--token',\n 'a'])", "run(['--token',\n '[redacted]'])"},
    {"git config --global hub.token abc", "git config --global hub.token [redacted]"},
    {"f(token=a).strip()", "f(token=[redacted]).strip()"},
    {"docker run -e 'A_TOKEN=a b' -e 'A=b c' i", "docker run -e 'A_TOKEN=[redacted]' -e 'A=b c' i"},
    {"export \"A_TOKEN=a b\"; ls", "export \"A_TOKEN=[redacted]\"; ls"},
    {"echo ghp_0123456789abcdefghij.", "echo [redacted]"},
    {"https://hooks.slack.com/services/T/B/x", "https://hooks.slack.com/services/[redacted]"},
    {"cat > a <<'EOF'\none\ntwo\nEOF\nls", "cat > a <<'EOF'\n[8 bytes not stored]\nEOF\nls"},
    {"*** Begin Patch\n*** Add File: a\n+x\n*** End Patch\n",
     "*** Begin Patch\n*** Add File: a\n*** End Patch\n"},
};

static const char *const innocent_texts[] = {
    "/srv/token/secret.txt",
    "auth:8080",
    "max_tokens=5 TOKEN_FILE=/run/t",
    "mkdir -p build",
    "git push -u main",
    "npm_config_prefix_for_tests",
    "echo $((1 << 3))\nls",
    "monkey=1 bypass=2",
    "rsync -avu host:a b",
    "curl -H 'Accept: */*' -b jar.txt h && git checkout -b x",
    "aws configure set region eu",
    "gh auth status --show-token && rm -rf build",
    "tool --no-auth -rf --out=a -O2 --no-auth\nmake test",
    "set -e; gh auth status",
    "git commit -m \"set the token lifetime\"",
    "redis-cli ping && ls -a src",
    "grep -rn \"token=\" src && make \"test\"",
    "echo 'use --token ' && rm 'a'",
    "tool --token '' x",
};

TEST(secrets_leave_text)
{
    for (size_t i = 0; i < COUNT_OF(secret_texts); i++)
        assert_str(redact_text(arena, NULL, str_from(secret_texts[i][0])), secret_texts[i][1]);
}

TEST(innocent_text_is_unchanged)
{
    for (size_t i = 0; i < COUNT_OF(innocent_texts); i++)
        assert_str(redact_text(arena, NULL, str_from(innocent_texts[i])), innocent_texts[i]);
}

TEST(values_of_secret_variables_go_wherever_they_appear)
{
    Environment environment = {0};
    environment_set(arena, &environment, "SHOP_API_KEY", STR("plain-looking"));
    environment_set(arena, &environment, "SHOP_NAME", STR("corner-shop"));
    Secrets secrets = secrets_from_environment(arena, &environment);
    assert_str(redact_text(arena, &secrets, STR("/corner-shop/plain-looking/")),
               "/corner-shop/[redacted]/");
}

TEST(a_secret_variable_is_known_encoded_and_is_not_taken_for_a_path)
{
    Environment environment = {0};
    environment_set(arena, &environment, "SHOP_API_KEY", STR("/k9/a b+c=d"));
    environment_set(arena, &environment, "SHOP_CREDENTIALS", STR("/dev/shop.json"));
    Secrets secrets = secrets_from_environment(arena, &environment);
    assert_str(
        redact_text(arena, &secrets, STR("a=%2Fk9%2fa+b%2Bc%3Dd&b=/k9/a%20b+c=d /dev/shop.json")),
        "a=[redacted]&b=[redacted] /dev/shop.json");
}

TEST(keys_and_neighbours_decide_in_arguments)
{
    const Value *arguments = json_parse(
        arena,
        STR("{\"path\":\"a\",\"content\":\"hello\",\"args\":[\"x\",\"--token\",\"t\",\"PASSWORD=a b\",3],"
            "\"headers\":{\"Accept\":\"*/*\",\"X-Mine\":\"s\"},\"deep\":{\"apiKey\":1}}"),
        JSON_STRICT, NULL);
    assert_str(redact_arguments(arena, NULL, STR_EMPTY, arguments, (StrList){0}),
               "{\"path\":\"a\",\"content\":\"[5 bytes not stored]\","
               "\"args\":[\"x\",\"--token\",\"[redacted]\",\"PASSWORD=[redacted]\",3],"
               "\"headers\":{\"Accept\":\"*/*\",\"X-Mine\":\"[redacted]\"},"
               "\"deep\":{\"apiKey\":\"[redacted]\"}}");
}

TEST(long_text_says_that_it_was_cut)
{
    Str redacted = redact_text(arena, NULL, str_format(arena, "%100000s", "x"));
    assert_str(str_skip(redacted, REDACTED_TEXT_LIMIT), "[cut from 100000 bytes]");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT(secrets_leave_text),
        UNIT(innocent_text_is_unchanged),
        UNIT(values_of_secret_variables_go_wherever_they_appear),
        UNIT(a_secret_variable_is_known_encoded_and_is_not_taken_for_a_path),
        UNIT(keys_and_neighbours_decide_in_arguments),
        UNIT(long_text_says_that_it_was_cut),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
