import { DateTime, UTC, parseIsoDate, strptime } from '../../jinja';
import type { Column } from './column';

const CLEAR_FORMATS = [
  '%Y/%m/%d',
  '%Y.%m.%d',
  '%d %b %Y',
  '%d %B %Y',
  '%d-%b-%Y',
  '%d-%b-%y',
  '%b %d, %Y',
  '%B %d, %Y',
  '%b %d %Y',
];
const DAY_FIRST = ['%d/%m/%Y', '%d.%m.%Y', '%d-%m-%Y', '%d/%m/%y'];
const MONTH_FIRST = ['%m/%d/%Y', '%m.%d.%Y', '%m-%d-%Y', '%m/%d/%y'];
const TIMES = ['', ' %H:%M', ' %H:%M:%S', ' %H:%M:%S.%f', ' %I:%M %p', ' %I:%M:%S %p'];

/** Only these spellings make dbt take a column for dates or timestamps. */
export function inferredDateType(text: string): 'date' | 'timestamp' | undefined {
  const kind = parseIsoDate(text)?.typeName;
  if (kind !== 'datetime') return kind && 'date';
  return /T|^\S+ \d+:\d+:\d+$/.test(text) ? 'timestamp' : undefined;
}

function readWith(formats: readonly string[], text: string): DateTime | undefined {
  const iso = parseIsoDate(text);
  if (iso || text.length > 40 || !/\d/.test(text)) return iso;
  for (const date of formats) {
    for (const time of text.includes(':') ? TIMES : ['']) {
      const value = strptime(text, date + time);
      if (value) return time ? value : value.as('date');
    }
  }
  return undefined;
}

export function looksLikeDate(text: string): boolean {
  return readWith([...DAY_FIRST, ...MONTH_FIRST, ...CLEAR_FORMATS], text) !== undefined;
}

/** The column's dates or timestamps in ISO form. The order of day and month must follow from the column itself. */
export function readDates(column: Column, type: 'date' | 'timestamp'): (string | null)[] {
  const readings = [DAY_FIRST, MONTH_FIRST]
    .map((order) => column.map((text) => readWith([...order, ...CLEAR_FORMATS], text)))
    .filter((dates) => !dates.includes(undefined));
  const [chosen, other] = readings;
  return column.map((text, line, index) => {
    const date = chosen?.[index];
    if (!date) {
      const culprit = column.present.find((cell) => !looksLikeDate(cell.text)) ?? { text, line };
      column.refuse(
        culprit.line,
        `'${culprit.text}' cannot be read as a ${type} like the others. Write it like 2024-01-31.`,
      );
    }
    if (other && !date.equals(other[index] ?? null)) {
      column.refuse(line, `'${text}' could start with the day or with the month. Write it like 2024-01-31.`);
    }
    return String(
      type === 'date'
        ? date.as('date')
        : (date.zone ? DateTime.at(date.epochMicros, UTC) : date).as('datetime'),
    );
  });
}
