<?php
/** $percent runs from 0 to 100. */
function discounted(int $cents, int $percent): int
{
    return (int) round($cents * (1 - $percent / 100));
}

echo '15% off: ', number_format(discounted(2000, 15) / 100, 2);
