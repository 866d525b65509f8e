<?php
// php -n pdo.php FILE INPUT: runs FILE with INPUT for every field, and prints the SQL that results.

class PDO
{
    public function __call($method, $arguments)
    {
        if (in_array($method, ['prepare', 'query', 'exec'])) {
            fwrite(STDOUT, "$arguments[0]\n");
        }
        return $this;
    }
}

preg_match_all('/\$_(?:GET|POST)\[\'(\w+)/', file_get_contents($argv[1]), $fields);
$_GET = $_POST = array_fill_keys($fields[1], $argv[2]);
ob_start(fn () => '');
require $argv[1];
