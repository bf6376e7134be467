"""Java, Ruby, PHP and Elixir. The last three need nothing from their registries."""

from fresh.case import Case

POM = """\
<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>example</groupId>
  <artifactId>shop</artifactId>
  <version>1.0</version>
  <properties>
    <maven.compiler.source>17</maven.compiler.source>
    <maven.compiler.target>17</maven.compiler.target>
  </properties>
  <dependencies>
    <dependency>
      <groupId>org.apache.commons</groupId>
      <artifactId>commons-lang3</artifactId>
      <version>3.14.0</version>
    </dependency>
  </dependencies>
</project>
"""
JAVA = """\
public class Shop {
    public static void main(String[] arguments) {
        System.out.println(org.apache.commons.lang3.StringUtils.reverse("shop"));
    }
}
"""
GEMSPEC = """\
Gem::Specification.new do |gem|
  gem.name = "shop"
  gem.version = "1.0.0"
  gem.summary = "A shop"
  gem.authors = ["test"]
  gem.files = ["lib/shop.rb"]
  gem.required_ruby_version = ">= 3.0"
end
"""
MIX = """\
defmodule Shop.MixProject do
  use Mix.Project
  def project, do: [app: :shop, version: "1.0.0", elixir: "~> 1.14", deps: []]
end
"""
PHP = """\
<?php
require __DIR__ . '/vendor/autoload.php';
echo bcpow('2', '70'), ' ', mb_strtoupper('é'), "\\n";
"""

CASES = [
    Case(
        "maven",
        {"pom.xml": POM, "src/main/java/Shop.java": JAVA},
        "mvn --batch-mode package && echo && "  # Maven ends on a colour code, with no line break
        'java -cp "target/shop-1.0.jar:$(find ~/.m2 -name commons-lang3-3.14.0.jar)" Shop',
        "pohs",
    ),
    Case(
        "bundler",
        {
            "Gemfile": "gemspec\n",
            "shop.gemspec": GEMSPEC,
            "lib/shop.rb": 'SHOP = "shop".reverse\n',
        },
        "bundle exec ruby -e 'require \"shop\"; puts SHOP'",
        "pohs",
    ),
    Case(
        "composer",
        {
            "composer.json": {
                "name": "example/shop",
                "require": {"php": ">=8.1", "ext-bcmath": "*", "ext-mbstring": "*"},
            },
            "index.php": PHP,
        },
        "composer install && php index.php",
        "1180591620717411303424 É",
        in_ci=True,
    ),
    Case(
        "mix",
        {
            "mix.exs": MIX,
            "lib/shop.ex": 'defmodule Shop do\n  def name, do: String.reverse("shop")\nend\n',
        },
        "mix compile && mix run -e 'IO.puts(Shop.name())'",
        "pohs",
    ),
]
