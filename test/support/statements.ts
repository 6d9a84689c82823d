export const isDdl = (sql: string) => !/^\s*(SELECT|SHOW|WITH|EXPLAIN)\b/.test(sql);
