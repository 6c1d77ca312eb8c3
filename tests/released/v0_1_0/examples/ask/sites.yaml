components:
  leeds: {terms: [Leeds], levels: {floor: [1, 2, 3], room: [101, 102]}}
  porto: {terms: [Porto], levels: {floor: [1, 2], room: [101, 240]}}
  osaka: {terms: [Osaka], levels: {floor: [3, 21]}}
