import { float, integer, parseIsoDate } from '../jinja';
import type { Value } from '../jinja';

// dbt reads YAML with PyYAML, whose rules are those of YAML 1.1 but for `y` and `n`, and exponents without a dot.
const NULL = /^(?:~|null|Null|NULL|)$/;
const TRUE = /^(?:yes|Yes|YES|true|True|TRUE|on|On|ON)$/;
const FALSE = /^(?:no|No|NO|false|False|FALSE|off|Off|OFF)$/;
const INTEGER = /^(?:0b_*[01][01_]*|0x_*[\da-fA-F][\da-fA-F_]*|0[0-7_]*|[1-9][\d_]*)$/;
const DECIMAL = /^(?:[-+]?\d[\d_]*\.[\d_]*|\.\d[\d_]*)(?:[eE][-+]\d+)?$/;
const BASE_60 = /^(?:[1-9][\d_]*(?::[0-5]?\d)+|\d[\d_]*(?::[0-5]?\d)+\.[\d_]*)$/;
const TIMESTAMP = /^\d{4}-(?:\d\d-\d\d$|\d\d?-\d\d?(?:[Tt]|[ \t]+)\d\d?:\d\d:\d\d)/;
const LONGEST_NUMBER = 1000;

/** What a scalar without quotes means. */
export function resolvePlainScalar(text: string): Value {
  if (NULL.test(text)) return null;
  if (TRUE.test(text) || FALSE.test(text)) return TRUE.test(text);
  if (!/^[-+.\d]/.test(text) || text.length > LONGEST_NUMBER) return text;
  const sign = text.startsWith('-') ? -1 : 1;
  const unsigned = text.replace(/^[-+]/, '');
  const digits = unsigned.replaceAll('_', '');
  if (INTEGER.test(unsigned)) return integer(BigInt(sign) * BigInt(digits.replace(/^0(?=\d)/, '0o')));
  if (DECIMAL.test(text)) return float(sign * Number(digits));
  if (BASE_60.test(unsigned)) {
    const total = sign * digits.split(':').reduce((sum, part) => sum * 60 + Number(part), 0);
    return digits.includes('.') ? float(total) : total;
  }
  if (/^\.(?:inf|Inf|INF)$/.test(unsigned)) return sign * Infinity;
  if (/^\.(?:nan|NaN|NAN)$/.test(text)) return NaN;
  return (TIMESTAMP.test(text) ? parseIsoDate(text) : undefined) ?? text;
}
